format: 1
title: How one neuron of a network is computed
feedback: solution
questions:
  - id: q1
    kind: architecture
    family: {one_of: [skip_edge, missing_edge]}
    neuron: any
    ask: [equation]
