channels: [conda-forge]
dependencies:
  - python=3.11.17
  - numpy=2.4.6
  - jinja2=3.1.6
  - pillow=12.3.0
