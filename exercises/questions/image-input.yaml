format: 1
title: From an image to an input layer
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      Each image of a data set is ${{r}}$ pixels high and ${{c}}$ wide, and each pixel has a red, a green
      and a blue value. An MLP takes the whole image, and its first hidden layer has ${{h}}$ units.
    given:
      r: {one_of: [8, 12, 16, 20]}
      c: {one_of: [10, 24, 32]}
      h: {one_of: [20, 50, 100]}
    steps:
      inputs:
        rule: 3 r c
        type: count
        label: How many input units are there?
        mistakes:
          channels-omitted: {rule: r c, hint: A pixel of a colour image is more than one feature.}
        explanation: The image is flattened, and each of the three values of each pixel gets a unit.
      parameters:
        rule: h * inputs + h
        type: count
        label: How many weights and biases does the first hidden layer have?
        mistakes: {biases-not-counted: h * inputs, biases-miscounted: h * inputs + 1}
        explanation: Each hidden unit has a weight for every input, and one bias.
