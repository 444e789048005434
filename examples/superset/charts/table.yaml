slice_name: Table
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: ["n", label, series, value, unit]
  order_by_cols: ['["n", true]']
  adhoc_filters:
    - {expressionType: SIMPLE, clause: WHERE, subject: label, operator: IS NOT NULL}
  row_limit: 50000
  page_length: 0
  allow_render_html: false
  show_cell_bars: false
  column_config: {value: {d3NumberFormat: ",.2f", d3SmallNumberFormat: ".4~r"}}
uuid: 49857acb-17d2-471b-b95c-c183afa7d51b
dataset_uuid: 3c30e887-ffa7-4974-918c-e5b373960790
version: 1.0.0
