//! The tour of bindings/c/tour.c, whose output the variable RESCAP_TOUR names.

use rescap::*;

fn numbers(result: &Capacity) -> Vec<f64> {
    let mut all = Vec::new();
    for &curve in Curve::ALL {
        let Some(points) = result.curve(curve) else { continue };
        all.push(points.total);
        all.extend(points.error.iter().chain(points.values).chain(points.errors.unwrap_or(&[])));
        all.extend(result.interval(curve).iter().flat_map(|range| [range.low, range.high]));
        all.extend((0..).map_while(|channel| result.by_input(curve, channel)).flatten());
    }
    all.extend(Figure::ALL.iter().filter_map(|&figure| result.figure(figure)));
    all.push(result.limits().iter().map(|&limit| limit as u32).sum::<u32>().into());
    let factors = result.terms().flat_map(|term| term.factors);
    all.extend(factors.flat_map(|f| [f.channel, f.delay, f.degree].map(f64::from)));
    all.push((result.kind() as u32).into());
    for Finding { kind, side, rows, channel, value } in result.findings() {
        all.extend([kind as usize, side as usize, rows.start, rows.end].map(|n| n as f64));
        all.extend([channel.map_or(-1.0, |c| c as f64), value]);
    }
    all.retain(|value| !value.is_nan());
    all
}

fn scaled(factor: f64) -> impl Fn(&[f64], &mut [f64]) -> CallbackResult {
    move |state, image| {
        image.iter_mut().zip(state).for_each(|(to, from)| *to = factor * from);
        Ok(())
    }
}

#[test]
fn the_numbers_are_those_of_c() -> Result<()> {
    let path = std::env::var("RESCAP_TOUR").expect("bindings/check sets RESCAP_TOUR");
    let text = std::fs::read_to_string(path).unwrap();
    let mut lines = text.trim().lines();
    let mut stop = |name: &str, parts: &[&[f64]]| {
        let (expected, values) = lines.next().unwrap().split_once(' ').unwrap();
        let values = values.split(' ').map(|word| word.parse().unwrap()).collect();
        assert_eq!((name, parts.concat()), (expected, values));
    };

    let (a, c) = ([[0.5, 0.25, 0.0], [0.0, -0.3, 0.0], [0.0, 0.0, 0.7]], [1.0, 2.0, 0.0]);
    let (white, arma) = (Input::uniform(1, -1.0, 2.0)?, Input::arma(&[0.5, 0.2], &[0.3], 0.4)?);
    let (linear, defaults) = (System::linear(a, c)?, &Options::new());
    let network = System::reservoir(Generator::Gaussian, 6, 1, 0.8, 0.4, 2)?;
    let u = white.sample(2000, 1)?;
    let (x, start) = (network.run(&u, defaults)?, &u.as_slice()[..3]);
    let run = |system: &System| system.run(start, defaults).unwrap().into_vec();

    stop("gaussian", &[Input::gaussian(2, 1.0, 3.0)?.sample(3, 4)?.as_slice()]);
    let many = Input::recording(&x)?;
    let sizes = [many.rows() as f64, many.channels() as f64];
    stop("recording", &[&many.autocovariance(1, 3)?, &many.spectrum(2, start)?, &sizes]);
    let Bounds { spectral, gershgorin, toeplitz } = Input::covariance(&[2.0, 0.5])?.bounds(5)?;
    stop("bounds", &[&[spectral, gershgorin, toeplitz]]);

    let result = memory(&Input::trials(&u, &[800, 1200])?, &x, defaults)?;
    stop("trials", &[&numbers(&result)]);
    let Readout { weights, offset } = result.readout(0, 2)?;
    stop("readout", &[&weights, &[offset]]);
    let held_out = Options::new().estimator(Estimator::HeldOut).ridge(0.01).test_share(0.3);
    stop("held_out", &[&numbers(&memory(&u, &x, &held_out.lags(9).horizon(2).washout(20))?)]);
    stop("search", &[&numbers(&ipc(&u, &x, &Options::new().budget(300).threads(1))?)]);
    let window = Options::new().max_delays(&[9, 2, 4]).basis(Basis::Legendre, 0.5, 1.5);
    let mut stream = Accumulator::ipc(1, 6, &window)?;
    let window = window.significance(Significance::Surrogates, 0.1).seed(5);
    let window = window.definition(Definition::Uncentred).precision(Precision::Double);
    stop("window", &[&numbers(&ipc(&u, &x, &window)?)]);
    stream.push(&u, &x)?;
    stop("stream_ipc", &[&numbers(&stream.read()?)]);
    let new_stream = || Accumulator::memory(1, 6, &Options::new().lags(7));
    let (mut stream, mut trial) = (new_stream()?, new_stream()?);
    trial.push(&u, &x)?;
    stream.merge(&trial)?;
    stop("stream_memory", &[&numbers(&stream.read()?)]);
    stop("targets", &[&numbers(&targets(&u, &x, defaults)?)]);
    let w = whiten(&x, defaults)?;
    stop("whiten", &[&[w.rank as f64], &w.white[0], &w.center, &w.weights[0]]);
    stop("rank", &[&[rank(&x, 0.5, defaults)? as f64]]);
    let result = trial_targets(&u, &x, &[800, 1200], &Options::new().washout(30))?;
    stop("trial_targets", &[&numbers(&result)]);
    let mut faulty = x.clone().into_vec();
    faulty[700 * 6 + 2] = 1000.0;
    let (faulty, options) = (View::row_major(&faulty, 2000, 6), Options::new());
    stop("faulty", &[&numbers(&memory(&u, faulty, &options.repeats(Repeats::None, 0))?)]);
    let options = Options::new().repairs(Repairs::None).repeats(Repeats::Loop, 2000).lags(9);
    stop("unrepaired", &[&numbers(&memory(&u, faulty, &options)?)]);
    let options = Options::new().hold(6.0).latency(7.0).nodes(3);
    let trace = Trace::fold(&u, x.as_slice(), &options)?.unwrap();
    let counts = [trace.nodes() as f64, trace.lengths()[0] as f64];
    stop("trace", &[&[trace.hold(), trace.latency()], &counts]);
    let (series, states) = (trace.series().to_matrix(), trace.states().to_matrix());
    stop("folded", &[&[trace.origins(Side::States)[1] as f64], &series[1], &states[1]]);

    stop("generate", &[generate(Generator::Sparse, [3, 4], 0.5, 7)?.as_slice()]);
    let sparse = System::sparse(&[0.5, 0.25, -0.3, 0.7], &[0, 1, 1, 2], &[0, 2, 3, 4], c)?;
    let (matrix, weights) = sparse.with_scale(Scale::SingularValue, 0.8)?.matrices()?;
    stop("matrices", &[matrix.as_slice(), weights.as_slice()]);
    stop("neurons", &[&run(&linear.with_neurons(Activation::Sigmoid, 0.6, Some(start))?)]);
    let mixed = System::from_map(&c, 1, |x, z, next| {
        next.copy_from_slice(&[x[1] / 2.0 + z[0], x[2], x[0] / 4.0]);
        Ok(())
    })?;
    stop("callback", &[&run(&mixed)]);
    let grid = System::gray_scott(4.0, 0.01, 12, 2, Some(&[0.01, 0.02, 0.03, 0.04]), 3)?;
    stop("gray_scott", &[&run(&grid)]);
    stop("logistic", &[&run(&System::logistic(2.5, 0.1)?)]);
    let node = System::time_delay(4, Activation::MackeyGlass, 0.8, 0.4, 0.2, 0.7, 6)?;
    stop("time_delay", &[&run(&node)]);
    stop("design", &[&run(&System::design(4, 2, 0.5)?)]);
    stop("affine", &[&run(&linear.through_affine(a, Some(start))?)]);
    stop("standardized", &[&run(&network.standardized(&white, defaults)?)]);
    let doubled = linear.through_bijection(scaled(2.0), scaled(0.5))?;
    stop("bijection", &[&run(&doubled)]);
    let errors = linear.test_morphism(&doubled, scaled(0.5), start, defaults)?;
    stop("morphism", &[&[errors.equivariance, errors.invariance]]);

    let weights = View::row_major(&a.as_flattened()[..6], 3, 2);
    let mut filter =
        Filter::new(&linear.with_noise(0.1)?.with_readout(weights, Some(&c[..2]))?, 8)?;
    filter.reset(Some(start))?;
    let Response { states, outputs } = filter.step(&[1.0])?;
    stop("step", &[states, outputs]);
    let Response { states, outputs } = filter.run(start, defaults)?;
    stop("filter", &[states.as_slice(), outputs.as_slice()]);

    let short = &Options::new().samples(1500);
    stop("system_memory", &[&numbers(&network.memory(&arma, short)?)]);
    stop("system_ipc", &[&numbers(&network.ipc(&white, short)?)]);
    let Lyapunov { largest, local } = network.lyapunov(&white, short)?;
    stop("lyapunov", &[&[largest, local]]);
    let EchoState { holds, evidence, rate } = network.echo_state(Some(&white), short)?;
    stop("echo_state", &[&[holds.into(), (evidence as u32).into(), rate]]);
    let ranks = network.kernel_ranks(&white, 20, 0.01, defaults)?;
    stop("kernel_ranks", &[&[ranks.kernel as f64, ranks.generalisation as f64]]);

    stop("exact", &[&numbers(&linear.exact(&arma, defaults)?)]);
    let Controllability { rank, margin, missed, .. } = linear.controllability(defaults)?;
    let mode = [missed[0].real, missed[0].imaginary, (missed[0].cause as u32).into()];
    stop("controllability", &[&[rank as f64, margin, missed.len() as f64], &mode]);
    let kalman = linear.controllability_matrix(defaults)?;
    stop("kalman", &[&[linear.exact_rank(defaults)? as f64], kalman.as_slice()]);
    let (reduced, basis) = linear.reduce(defaults)?;
    stop("reduced", &[&run(&reduced), basis.as_slice()]);
    stop("covariance", &[linear.covariance(&arma, defaults)?.as_slice()]);
    stop("vectors", &[linear.memory_vectors(&arma, 4, 1, defaults)?.as_slice()]);
    assert_eq!(lines.next(), None);
    Ok(())
}
