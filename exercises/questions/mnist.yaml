format: 1
title: The size of a network for MNIST
feedback: solution
questions:
  - id: q1
    kind: shapes
    sizes: [784, 128, 64, 10]
    prompt: This network takes the $28 \times 28$ pixels of an image, and scores each of ten digits.
