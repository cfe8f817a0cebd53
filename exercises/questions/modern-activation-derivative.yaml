format: 1
title: The derivative of a variant of ReLU
feedback: solution
questions:
  - id: q1
    kind: derivative
    function: {one_of: [leaky_relu, elu, softplus, swish]}
