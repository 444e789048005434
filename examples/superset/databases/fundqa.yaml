database_name: fundqa
sqlalchemy_uri: postgresql+psycopg2://dashboards@localhost/fundqa
allow_dml: false
extra: {}
uuid: 49b0e435-4f34-4218-abe3-87be8fffeef6
version: 1.0.0
