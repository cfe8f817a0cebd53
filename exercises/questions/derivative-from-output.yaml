format: 1
title: A derivative in terms of the output
feedback: solution
questions:
  - id: q1
    kind: derivative
    function: {one_of: [sigmoid, tanh]}
    in_terms_of: a
