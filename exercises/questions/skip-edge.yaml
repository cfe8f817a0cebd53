format: 1
title: Is this five-unit network an MLP?
feedback: solution
questions:
  - id: q1
    kind: architecture
    inputs: [A, B]
    edges: [[A, C], [B, C], [A, D], [C, D], [D, E]]
