//! Links the archive of the C library, so that a program needs no library path. If pkg-config finds
//! none, meson builds it from the repository that holds this crate.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, exit};

const PACKAGE: &str = "rescap-static";
const NEEDS: &str = "Building the rescap C library needs meson, ninja, pkg-config, a C compiler, \
                     OpenBLAS and LAPACKE: see doc/install.md.";

fn fail(reason: impl std::fmt::Display) -> ! {
    eprintln!("{reason}\n{NEEDS}");
    exit(1)
}

fn run(meson: &mut Command) {
    match meson.status() {
        Ok(status) if status.success() => {}
        Ok(_) => fail("meson failed."),
        Err(error) => fail(format!("Cannot run meson: {error}.")),
    }
}

/// Builds and installs the library under `prefix`.
fn build(prefix: &Path) {
    if env::var("TARGET") != env::var("HOST") {
        fail("For another target, build the C library first, and let pkg-config find it.");
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
    for folder in ["include", "lib"] {
        println!("cargo::rerun-if-changed={}", source.join(folder).display());
    }
    println!("cargo::rerun-if-env-changed=RESCAP_MESON_OPTIONS");
    let options = env::var("RESCAP_MESON_OPTIONS").unwrap_or_default();
    let folder = prefix.join("build");
    let mut setup = Command::new("meson");
    setup.arg("setup").args([&folder, &source]).arg("--prefix").arg(prefix);
    setup.args(["--libdir=lib", "-Dcommand=disabled", "-Dtests=disabled"]);
    setup.args(folder.join("build.ninja").exists().then_some("--reconfigure"));
    run(setup.args(options.split_whitespace()));
    run(Command::new("meson").args(["install", "--quiet", "-C"]).arg(&folder));
}

fn probe() -> Result<pkg_config::Library, pkg_config::Error> {
    let mut search = pkg_config::Config::new();
    search.cargo_metadata(false).atleast_version(env!("CARGO_PKG_VERSION")).probe(PACKAGE)
}

fn main() {
    let library = probe().unwrap_or_else(|_| {
        let prefix = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
        build(&prefix);
        let others = env::var_os("PKG_CONFIG_PATH").unwrap_or_default();
        let paths = [prefix.join("lib/pkgconfig")].into_iter().chain(env::split_paths(&others));
        let paths = env::join_paths(paths).unwrap_or_else(|error| fail(error));
        // SAFETY: this program has one thread.
        unsafe { env::set_var("PKG_CONFIG_PATH", paths) };
        probe().unwrap_or_else(|error| fail(error))
    });
    let folder = pkg_config::get_variable(PACKAGE, "libdir").unwrap_or_else(|error| fail(error));
    println!("cargo::rustc-link-search=native={folder}");
    println!("cargo::rustc-link-lib=static=rescap");
    if !folder.starts_with(&env::var("OUT_DIR").unwrap_or_default()) {
        println!("cargo::rerun-if-changed={folder}/librescap.a");
    }
    for path in library.link_paths {
        println!("cargo::rustc-link-search=native={}", path.display());
    }
    for name in library.libs.iter().filter(|name| *name != "rescap") {
        println!("cargo::rustc-link-lib={name}");
    }
}
