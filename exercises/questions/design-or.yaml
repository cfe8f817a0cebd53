format: 1
title: Design a unit for OR
feedback: solution
questions:
  - id: q1
    kind: design
    goal: or
    sizes: [{between: [2, 3]}, 1]
