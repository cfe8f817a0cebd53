format: 1
title: Design a unit for AND
feedback: solution
questions:
  - id: q1
    kind: design
    goal: and
    sizes: [{between: [2, 3]}, 1]
