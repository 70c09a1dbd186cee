//! The IPC of tokens, of a response that varies with time, and of repeated trials.

use rescap::*;

fn noise(rows: usize, seed: u64) -> Result<Vec<f64>> {
    Ok(Input::uniform(1, -1.0, 1.0)?.sample(rows, seed)?.into_vec())
}

fn measure(u: &[f64], x: &[f64], options: Options) -> Result<Capacity> {
    ipc(View::row_major(u, u.len(), 1), View::row_major(x, x.len(), 1), &options)
}

#[test]
fn tokens() -> Result<()> {
    let ids: Vec<_> = noise(3000, 1)?.iter().map(|v| (5.0 * v).floor()).collect();
    let x: Vec<_> = ids.iter().map(|id| (5.0 * id).cos()).collect();
    let got = measure(&ids, &x, Options::new().basis(Basis::Categorical, 0.0, 0.0))?;
    assert!((got.total() - 1.0).abs() < 1e-3);
    Ok(())
}

#[test]
fn time_variant() -> Result<()> {
    let u = noise(3000, 1)?;
    let x: Vec<_> = (0..).zip(&u).map(|(t, v)| v * (0.7 * f64::from(t)).cos()).collect();
    let got = measure(&u, &x, Options::new().time_variant(true))?;
    assert!((got.time_variant().unwrap() - 1.0).abs() < 0.02);
    assert!(got.frequencies().unwrap().iter().any(|f| (f - 0.111408).abs() < 1e-4));
    Ok(())
}

#[test]
fn shots() -> Result<()> {
    let u = noise(2000, 1)?.repeat(3);
    let x: Vec<_> = u.iter().zip(noise(6000, 2)?).map(|(v, e)| v + e).collect();
    let got = measure(&u, &x, Options::new().max_delays(&[3]))?;
    assert!((got.signal_to_noise().unwrap()[0] - 1.0).abs() < 0.15);
    assert!((got.with_shots(9.0).unwrap() - 0.9).abs() < 0.02);
    Ok(())
}
