examples = ['first', 'tutorial']
examples += ['inputs', 'systems']
examples += ['hello', 'tokens']
examples += ['correlated', 'linear', 'layers']

example_programs = []
foreach name : examples
  program = executable(name, name + '.c', dependencies: [rescap_dep, libm])
  test(name, program, suite: 'examples', timeout: 300)
  example_programs += program
endforeach
