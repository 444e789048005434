dashboard_title: Ask fundqa
slug: ask
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  HEADER_ID: {type: HEADER, id: HEADER_ID, meta: {text: Ask fundqa}}
  ROOT_ID: {type: ROOT, id: ROOT_ID, children: [GRID_ID]}
  GRID_ID: {type: GRID, id: GRID_ID, children: [ROW-answer, ROW-figures], parents: [ROOT_ID]}
  ROW-answer:
    type: ROW
    id: ROW-answer
    children: [CHART-answer]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  ROW-figures:
    type: ROW
    id: ROW-figures
    children: [CHART-table, CHART-chart]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-answer:
    type: CHART
    id: CHART-answer
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-answer]
    meta: {chartId: 1, sliceName: Answer, uuid: ee66f945-7936-4faa-9408-03358d0d2ca7, width: 12, height: 23}
  CHART-table:
    type: CHART
    id: CHART-table
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-figures]
    meta: {chartId: 2, sliceName: Table, uuid: 49857acb-17d2-471b-b95c-c183afa7d51b, width: 6, height: 47}
  CHART-chart:
    type: CHART
    id: CHART-chart
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-figures]
    meta: {chartId: 3, sliceName: Chart, uuid: 15d5da86-5dd3-499e-a1ed-78190d5425e2, width: 6, height: 47}
metadata:
  cross_filters_enabled: false
  native_filter_configuration:
    - id: NATIVE_FILTER-question
      type: NATIVE_FILTER
      name: Question
      filterType: filter_select
      targets:
        - {datasetUuid: 0f83025c-371f-4447-a144-4f13a00b2b26, column: {name: question}}
      controlValues: {creatable: true, multiSelect: false, enableEmptyFilter: false}
      defaultDataMask: {extraFormData: {}, filterState: {}, ownState: {}}
      cascadeParentIds: []
      scope: {rootPath: [ROOT_ID], excluded: []}
uuid: 7c348929-3f24-4f4c-bf2d-cb7c2e9c4312
version: 1.0.0
