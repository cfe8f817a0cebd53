format: 1
title: A parameter count in symbols
feedback: solution
questions:
  - id: q1
    kind: shapes
    ask: [parameters]
    one_of:
      - sizes: [d, h, k]
      - sizes: [d, h, h, k]
      - sizes: [d, p, q, 1]
