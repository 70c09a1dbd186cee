//! Linear models: complex, in continuous time, observed, and rounded.

use rescap::{Activation, Input, Options, Result, Rule, System, View};

const IDENTITY: [f64; 4] = [1.0, 0.0, 0.0, 1.0];

fn assert_close(values: &[f64], wanted: &[f64]) {
    assert_eq!(values.len(), wanted.len());
    assert!(values.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-12), "{values:?}");
}

#[test]
fn complex_states_are_pairs_of_real_ones() -> Result<()> {
    let weights = [[0.0], [2.0]];
    for system in [
        System::complex([[0.5], [0.25]], weights)?,
        System::complex_diagonal([&[0.5], &[0.25]], weights)?,
    ] {
        assert_close(system.run([1.0, 0.0], &Options::new())?.as_slice(), &[0.0, 2.0, -0.5, 1.0]);
    }
    Ok(())
}

#[test]
fn a_step_and_leaks_follow_their_formulas() -> Result<()> {
    let flow = System::diagonal(&[-1.0, -2.0], [1.0, 1.0])?;
    let (matrix, _) = flow.with_step(0.5, Rule::Bilinear)?.matrices()?;
    assert_close(matrix.as_slice(), &[0.6, 0.0, 0.0, 1.0 / 3.0]);
    let leaky = flow.with_neurons(Activation::Relu, 1.0, None)?.with_leaks(&[0.5, 0.25])?;
    assert_close(leaky.run([1.0], &Options::new())?.as_slice(), &[0.5, 0.25]);
    Ok(())
}

#[test]
fn noise_and_observation_take_their_share() -> Result<()> {
    let system = System::diagonal(&[0.0, 0.0], View::row_major(&IDENTITY, 2, 2))?;
    let (white, options) = (Input::gaussian(2, 0.0, 1.0)?, Options::new());
    let covariance = View::row_major(&[1.0, 0.0, 0.0, 9.0], 2, 2);
    for noisy in
        [system.with_noise_deviations(&[1.0, 3.0])?, system.with_noise_covariance(covariance)?]
    {
        let totals = [noisy.exact(&white, &options)?.total(), noisy.fisher(&options)?.total()];
        assert_close(&totals, &[0.5 + 0.1, 1.0 + 1.0 / 9.0]);
    }
    for seen in [system.observed([0.0, 1.0], 2.0)?, system.observed_at(&[1], 2.0)?] {
        assert_close(&[seen.exact(&white, &options)?.total()], &[0.2]);
    }
    Ok(())
}

#[test]
fn a_rounded_model_has_an_interval() -> Result<()> {
    let entry =
        |k: usize| f64::from((((k / 6) as f64 + 0.3).sin() * ((k % 6) as f64 + 0.1).cos()) as f32);
    let matrix: Vec<f64> = (0..36).map(entry).collect();
    let system = System::linear(View::row_major(&matrix, 6, 6), [1.0; 6])?;
    let found = system.rank_interval(&Options::new())?;
    assert_eq!((found.rank, found.low, found.high), (2, 2, 6));
    assert_eq!(found.resolution, 0.5f64.powi(24));
    Ok(())
}
