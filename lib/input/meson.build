sources += files(
  'arma.c',
  'bounds.c',
  'independence.c',
  'input.c',
  'polynomials.c',
  'recorded.c',
  'spectrum.c',
)
