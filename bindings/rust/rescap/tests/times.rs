//! Gaps in time stamps.

#[test]
fn lost_rows_split_a_recording() -> rescap::Result<()> {
    let times: Vec<f64> = (0..60).chain(63..100).map(f64::from).collect();
    let found = rescap::split_times(&times, None, None)?;
    assert_eq!((found.lengths, found.missing_rows, found.step), (vec![60, 37], 3.0, 1.0));
    assert_eq!(rescap::split_times(&times, Some(&[7, 90]), Some(5.0))?.lengths, [7, 90]);
    Ok(())
}
