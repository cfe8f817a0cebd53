format: 1
title: Propose a network for MNIST
feedback: solution
questions:
  - id: q1
    kind: propose
    prompt: >-
      An MNIST image is a grid of $28 \times 28$ grey levels, and shows one of the digits 0 to 9.
      A network is to give the probability of each digit.
    features: 784
    outputs: 10
    hidden_layers: [1, 4]
    most_parameters: {one_of: [100000, 150000, 250000]}
