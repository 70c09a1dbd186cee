//! What the binding itself promises: arrays, errors, callbacks, lifetimes and threads.

use rescap::*;
use std::error::Error as _;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

fn network() -> System {
    System::reservoir(Generator::Orthogonal, 8, 1, 0.9, 0.5, 0).unwrap()
}

fn recording() -> (Matrix, Matrix) {
    let u = Input::uniform(1, -1.0, 1.0).unwrap().sample(4000, 0).unwrap();
    let x = network().run(&u, &Options::new()).unwrap();
    (u, x)
}

fn panic_of<T>(job: impl FnOnce() -> T) -> Option<&'static str> {
    catch_unwind(AssertUnwindSafe(job)).err()?.downcast_ref().copied()
}

#[test]
fn any_layout_gives_the_same_result() {
    let (u, x) = recording();
    let total = |states: View| memory(&u, states, &Options::new()).unwrap().total();
    let columns: Vec<f64> = (0..8 * 4000).map(|k| x[k % 4000][k / 4000]).collect();
    let reversed: Vec<f64> = x.as_slice().iter().rev().copied().collect();
    assert_eq!(total(View::column_major(&columns, 4000, 8)), total(x.as_view()));
    assert_eq!(total(View::strided(&reversed, 31999, [4000, 8], [-8, -1])), total(x.as_view()));
}

#[test]
fn nothing_reaches_outside_its_slice() {
    for (first, strides) in [(1, [2, 1]), (0, [-2, 1]), (2, [-2, 2]), (0, [isize::MAX, isize::MIN])]
    {
        let outside = panic_of(|| View::strided(&[0.0; 4], first, [2, 2], strides));
        assert_eq!(outside, Some("the view leaves its slice"));
    }
    for starts in [&[][..], &[0, 2], &[0, 9, 1]] {
        let error = System::sparse(&[0.5], &[0], starts, [1.0]).unwrap_err();
        assert_eq!(error.status(), Status::Argument);
    }
    let error = Filter::new(&network(), 0).unwrap().step(&[]).unwrap_err();
    assert_eq!(error.status(), Status::Argument);
    let error = generate(Generator::Gaussian, [usize::MAX, 2], 0.0, 0).unwrap_err();
    assert_eq!(error.status(), Status::Memory);
}

#[test]
fn errors_name_their_cause() {
    let (u, x) = recording();
    let mut bad = x.clone().into_vec();
    bad[7 * 8 + 3] = f64::NAN;
    let error = whiten(View::row_major(&bad, 4000, 8), &Options::new()).unwrap_err();
    assert_eq!(error.status(), Status::Data);
    assert!(error.to_string().contains("row 7, column 3"));
    let options = Options::new().test_share(2.0).lags(5);
    assert!(memory(&u, &x, &options).unwrap_err().to_string().contains("test share"));
    assert!(format!("{options:?}").contains("test share"));
}

#[test]
fn errors_and_panics_in_callbacks_reach_the_caller() -> Result<()> {
    let ((u, x), defaults) = (recording(), &Options::new());
    let failing = System::from_map(&[0.0], 1, |_, _, _| Err("no reading".into()))?;
    let error = failing.run(&u, defaults).unwrap_err();
    assert_eq!(error.status(), Status::Callback);
    assert_eq!(error.source().unwrap().to_string(), "no reading");

    let boom = |_: &[f64], _: &mut [f64]| panic!("boom");
    let panics = [
        panic_of(|| System::from_map(&[0.0], 1, |_, _, _| panic!("boom"))?.run(&u, defaults)),
        panic_of(|| network().through_bijection(boom, boom)?.run(&u, defaults)),
        panic_of(|| network().test_morphism(&network(), boom, &u, defaults)),
        panic_of(|| ipc(&u, &x, &Options::new().progress(|_, _| panic!("boom")))),
    ];
    assert_eq!(panics, [Some("boom"); 4]);
    assert!(memory([1.0], &x, defaults).unwrap_err().source().is_none());
    Ok(())
}

#[test]
fn progress_is_heard_and_can_cancel() {
    let ((u, x), heard) = (recording(), Mutex::new(Vec::new()));
    let options = Options::new().progress(|stage, _| {
        heard.lock().unwrap().push(stage.to_owned());
        ControlFlow::Break(())
    });
    let error = ipc(&u, &x, &options).unwrap_err();
    assert_eq!(error.status(), Status::Cancelled);
    assert!(error.to_string().ends_with(&heard.lock().unwrap()[0]));
}

#[test]
fn a_map_lives_exactly_as_long_as_what_needs_it() -> Result<()> {
    let gain = Arc::new(0.5);
    let leaky = |channels| {
        let gain = Arc::clone(&gain);
        System::from_map(&[0.0], channels, move |x, z, next| {
            next[0] = *gain * x[0] + z[0];
            Ok(())
        })
    };
    assert!(leaky(0).is_err());
    let mut filter = Filter::new(&leaky(1)?.with_readout([3.0], None)?, 0)?;
    assert_eq!(filter.run([1.0, 1.0], &Options::new())?.outputs.as_slice(), [3.0, 4.5]);
    assert_eq!(Arc::strong_count(&gain), 2);
    drop(filter);
    assert_eq!(Arc::strong_count(&gain), 1);
    Ok(())
}

#[test]
fn threads_share_what_is_immutable() -> Result<()> {
    let (system, input, options) = (network(), Input::gaussian(1, 0.0, 1.0)?, Options::new());
    let alone = system.memory(input.clone(), &options)?;
    let mut filter = Filter::new(&system, 0)?;
    std::thread::scope(|scope| {
        scope.spawn(move || filter.reset(None).unwrap());
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!(system.memory(&input, &options).unwrap().total(), alone.total())
            });
        }
    });
    Ok(())
}

#[test]
fn a_trace_folds_into_the_rows_that_made_it() -> Result<()> {
    let ((u, x), defaults) = (recording(), &Options::new());
    assert!(Trace::fold(&u, &x, defaults)?.is_none());
    let held: Vec<f64> = u.as_slice().iter().flat_map(|&value| [value; 8]).collect();
    let trace = Trace::fold_trials(&held, x.as_slice(), &[8000, 24000], None, defaults)?.unwrap();
    assert_eq!((trace.hold(), trace.latency(), trace.lengths()), (8.0, 0.0, &[1000, 3000][..]));
    assert_eq!((trace.series().to_matrix(), trace.states().to_matrix()), (u, x));
    assert!(trace.note().contains("hold of 8 samples"));
    let error = Trace::fold_trials(&held, &held, &[32000], Some(&[]), defaults).unwrap_err();
    assert_eq!(error.status(), Status::Argument);
    Ok(())
}

#[test]
fn findings_are_data() -> Result<()> {
    let ((u, x), defaults) = (recording(), &Options::new());
    let mut faulty = x.clone().into_vec();
    faulty[700 * 8 + 2] = 1000.0;
    let result = memory(&u, View::row_major(&faulty, 4000, 8), defaults)?;
    let glitch = result.findings().find(|finding| finding.kind == Fault::Glitch).unwrap();
    assert_eq!((glitch.side, glitch.rows, glitch.channel), (Side::States, 700..701, Some(2)));
    let slipped = [&x.as_slice()[..2001 * 8], &x.as_slice()[2000 * 8..3999 * 8]].concat();
    let error = memory(&u, View::row_major(&slipped, 4000, 8), defaults).unwrap_err();
    assert_eq!(error.finding().map(|slip| (slip.kind, slip.value)), Some((Fault::Slip, 1.0)));
    assert!(memory([1.0], &x, defaults).unwrap_err().finding().is_none());
    Ok(())
}

#[test]
fn a_result_is_readable() -> Result<()> {
    let (u, x) = recording();
    let text = ipc(&u, &x, &Options::new().max_delays(&[9, 2, 4]))?.to_string();
    assert!(text.starts_with("IPC ") && text.contains("\nRank      8 of 8 states\n"), "{text}");
    let range = Interval { low: 7.306, high: 7.694, at_least: false };
    assert_eq!(range.to_string(), "7.30 to 7.70");
    assert_eq!(Interval { at_least: true, ..range }.to_string(), "at least 7.30");
    assert_eq!(version(), env!("CARGO_PKG_VERSION"));
    assert!(["avx512", "avx2", "portable"].contains(&instruction_set()));
    Ok(())
}
