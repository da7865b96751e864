application/yaml
password: |
  a
credentials:
  - "b"
  - c: [d, 'e']
token: {a: b}
API Key = f; pwd={g}
PASSWORD 'h' Basic YTpi