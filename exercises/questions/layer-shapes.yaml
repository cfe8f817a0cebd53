format: 1
title: Shapes and counts in a 3-4-4-2 network
feedback: solution
questions:
  - {id: q1, kind: shapes, sizes: [3, 4, 4, 2]}
