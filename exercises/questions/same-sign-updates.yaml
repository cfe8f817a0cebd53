format: 1
title: The signs of a unit's weight updates
feedback: solution
questions:
  - id: q1
    kind: choice
    one_of:
      - prompt: >-
          A unit takes all of its inputs from a layer of *sigmoid* units. One step of gradient descent,
          on one example, changes its incoming weights. What can be said of the changes?
        options:
          - text: They are all increases or all decreases.
            right: true
            feedback: Each gradient is the same $\partial L / \partial z$ times an input, and every input is positive.
          - text: They are increases whatever the example.
            feedback: The inputs are positive, but $\partial L / \partial z$ can have either sign.
          - &equal
            text: They are all of exactly the same size.
            feedback: Each change is in proportion to the input on its own edge.
          - text: They can be a mix of increases and decreases.
            feedback: That needs inputs of both signs. What is the range of the sigmoid?
      - prompt: >-
          A unit takes all of its inputs from a layer of *tanh* units. One step of gradient descent,
          on one example, changes its incoming weights. What can be said of the changes?
        options:
          - text: They can be a mix of increases and decreases.
            right: true
            feedback: Each gradient is the same $\partial L / \partial z$ times an input, and inputs can differ in sign.
          - text: They are all increases or all decreases.
            feedback: That holds when all inputs share a sign. What is the range of tanh?
          - *equal
          - text: They add up to zero whatever the example.
            feedback: The range of tanh is centred on 0, but one example's activations need not sum to 0.
