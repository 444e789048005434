slice_name: Chart
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: bar
  groupby: [series]
  metrics: [figure]
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: value, operator: IS NOT NULL}
  row_limit: 50000
  truncate_metric: true
  x_axis_sort: name
  x_axis_sort_asc: true
  xAxisLabelRotation: 45
  y_axis_format: SMART_NUMBER
  show_legend: true
  legendType: scroll
  legendOrientation: top
  rich_tooltip: true
uuid: 15d5da86-5dd3-499e-a1ed-78190d5425e2
dataset_uuid: 3c30e887-ffa7-4974-918c-e5b373960790
version: 1.0.0
