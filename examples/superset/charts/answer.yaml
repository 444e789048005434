slice_name: Answer
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: [status, note]
  metrics: []
  allow_render_html: false
  column_config: {status: {columnWidth: 70}}
uuid: ee66f945-7936-4faa-9408-03358d0d2ca7
dataset_uuid: 3c30e887-ffa7-4974-918c-e5b373960790
version: 1.0.0
