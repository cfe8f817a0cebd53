format: 1
title: The derivative of an activation with a parameter
feedback: solution
questions:
  - id: q1
    kind: derivative
    variables: {k: positive}
    function: {one_of: [sigmoid(k z), tanh(k z), z sigmoid(k z), log(1 + e^(k z)) / k]}
