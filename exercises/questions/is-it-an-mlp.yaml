format: 1
title: Is this network an MLP?
feedback: solution
questions:
  - id: q1
    kind: architecture
