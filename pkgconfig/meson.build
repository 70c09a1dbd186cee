# What tells pkg-config and CMake of the installed library.

# A static libgfortran needs libquadmath, which openblas.pc omits. Our flags come before its own, so
# the linker has to be told what will be wanted.
fortran = []
if cc.has_function('quadmath_snprintf', args: '-lquadmath')
  fortran = ['-Wl,--undefined=quadmath_snprintf', '-lquadmath']
endif

cmake_folder = get_option('libdir') / 'cmake' / 'rescap'
shared_name = macos ? 'librescap.1.dylib' : 'librescap.so.1'
facts = {
  'prefix': get_option('prefix'),
  'libdir': '${prefix}' / get_option('libdir'),
  'includedir': '${prefix}' / get_option('includedir'),
  'shared': windows ? '${prefix}' / get_option('bindir') / 'librescap-1.dll' : '${libdir}' / shared_name,
  'installed_in': cmake_folder,
  'version': meson.project_version(),
  'requires': ' '.join(required),
  'private': ' '.join(private_libraries + ['-lm', '-pthread']),
  'fortran': ' '.join(fortran),
}

foreach name : ['rescap.pc', 'rescap-static.pc', 'rescap-config.cmake', 'rescap-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: facts,
    install_dir: name.endswith('.pc') ? get_option('libdir') / 'pkgconfig' : cmake_folder,
  )
endforeach
