table_name: cells
description: The figures that answer the typed question
sql: |
  {% set question = (filter_values('question', remove_filter=True) or ['help'])[:1] %}
  SELECT *,
         -- Superset sorts bars by name, and adds up those that share one.
         CASE WHEN time IS NOT NULL AND length(label) < 20 AND max(twin) OVER () = 1 THEN label
              ELSE lpad(place::text, length((max(place) OVER ())::text), '0') || '. ' || left(label, 24) END AS bar
  FROM (SELECT *, dense_rank() OVER (ORDER BY first_row, twin) AS place
        FROM (SELECT *, min(n) OVER (PARTITION BY label) AS first_row,
                     row_number() OVER (PARTITION BY label, series ORDER BY n) AS twin
              FROM fundqa.ask_cells({{ question | where_in }})) cells) placed
columns:
  - {column_name: n, type: INTEGER}
  - {column_name: label, type: TEXT}
  - {column_name: time, type: TIMESTAMP}
  - {column_name: series, type: TEXT}
  - {column_name: value, type: NUMERIC}
  - {column_name: unit, type: TEXT}
  - {column_name: status, type: TEXT}
  - {column_name: note, type: TEXT}
  - {column_name: bar, type: TEXT}
metrics:
  - {metric_name: figure, verbose_name: Value, expression: max(value)}
uuid: 3c30e887-ffa7-4974-918c-e5b373960790
database_uuid: 49b0e435-4f34-4218-abe3-87be8fffeef6
version: 1.0.0
