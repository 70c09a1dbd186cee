//! Tasks, the worth of channels, and comparisons.

use rescap::{AsView, Curve, Input, Options, Outcome, Result, Score, Status, View, Worth};

const ROWS: usize = 4000;

/// The input, and row-major states that hold its lags 0, 1 and 1 with noise as strong.
fn delay_line() -> Result<(Vec<f64>, Vec<f64>)> {
    let law = Input::uniform(1, -1.0, 1.0)?;
    let (u, mut x) = (law.sample(ROWS, 1)?.into_vec(), law.sample(3 * ROWS, 2)?.into_vec());
    for (i, value) in x.iter_mut().enumerate().skip(3) {
        *value += u[i / 3 - usize::from(i % 3 > 0)];
    }
    Ok((u, x))
}

fn near(value: Option<f64>, wanted: f64) {
    assert!(value.is_some_and(|v| (v - wanted).abs() < 0.05), "{value:?} is not {wanted}");
}

#[test]
fn tasks_are_scored() -> Result<()> {
    let (u, x) = delay_line()?;
    let x = View::row_major(&x, ROWS, 3);
    let result = rescap::task("recall:0-1", &u, x, &Options::new().folds(4))?;
    let tasks: Vec<_> = result.tasks().collect();
    assert_eq!(tasks.iter().map(|task| task.name()).collect::<Vec<_>>(), ["recall:0", "recall:1"]);
    near(tasks[1].score(Score::Test), 1.0 / 3.0);
    assert_eq!(tasks[1].score(Score::ErrorRate), None);
    assert!(result.to_string().contains("recall:1  NMSE 0.3"));
    for bad in ["xor", "narma2\0"] {
        let refusal = rescap::task(bad, &u, x, &Options::new()).unwrap_err();
        assert_eq!(refusal.status(), Status::Argument);
    }

    let options = Options::new().test_trials(1).penalty(1.0);
    let result = rescap::own_task(&u, Some(u.as_view()), x, &[3000, 1000], &options)?;
    let own = result.tasks().next().expect("one task");
    near(own.readout().weights.first().copied(), 0.5);
    near(own.score(Score::Baseline), 0.0);
    assert_eq!(own.outcome(Outcome::Tested).iter().sum::<f64>(), 1000.0);
    Ok(())
}

#[test]
fn channels_are_rated_and_results_compared() -> Result<()> {
    let (u, x) = delay_line()?;
    let rated = rescap::memory(&u, View::row_major(&x, ROWS, 3), &Options::new().by_channel(1))?;
    near(rated.worth(Worth::Lost).map(|lost| lost[1]), 1.0 / 6.0);
    assert_eq!(rated.best_channels().len(), 3);
    let clean = rescap::memory(&u, &u, &Options::new())?;
    assert_eq!(clean.worth(Worth::Alone), None);
    near(Some(rated.difference(&clean, Curve::Memory)?.value), 1.0 / 6.0);
    near(Some(rated.point_difference(&clean, Curve::Memory, 0)?.value), -0.5);
    Ok(())
}
