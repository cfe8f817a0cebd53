format: 1
title: Which layers does this loop run?
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: |
      A network has $L = {{L}}$ layers, numbered from 1. It has ${{d}}$ inputs and ${{k}}$ outputs,
      and each hidden layer has ${{h}}$ units. This Python is meant to return its output.

      ```
      def predict(x):
          out = x
          for i in range(1, L):
              out = act[i](W[i] @ out + b[i])
          return out
      ```
    given:
      L: {between: [3, 5]}
      d: {between: [10, 20]}
      h: {between: [6, 9]}
      k: {between: [2, 4]}
    steps:
      layers:
        rule: '[1, 2, 3, 4, 5] < L'
        type: set
        label: Which layers does the loop run?
        mistakes:
          range-end-included:
            rule: '[1, 2, 3, 4, 5] <= L'
            hint: A Python range stops before its second argument.
        explanation: The range ends at $L - 1$. To run every layer it must be `range(1, L + 1)`.
      length:
        rule: h
        type: count
        label: How long is the vector that is returned?
        mistakes:
          range-end-included: {rule: k, hint: This is what the code should return. Does it reach the output layer?}
        explanation: The output layer never runs, so the last hidden layer's activations are returned.
