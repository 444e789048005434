table_name: questions
description: Examples for the question box
sql: SELECT unnest(suggestions) AS question FROM ask('help', NULL)
columns:
  - {column_name: question, type: TEXT}
metrics: []
uuid: 0f83025c-371f-4447-a144-4f13a00b2b26
database_uuid: 49b0e435-4f34-4218-abe3-87be8fffeef6
version: 1.0.0
