//! Borrowed views of any layout going in, and owned matrices coming out.

use crate::{Error, Result, Status};
use rescap_sys::{rc_array, rc_buffer};
use std::marker::PhantomData;
use std::ops::Index;

/// A borrowed matrix of any layout. The constructors panic if it would reach outside its slice.
#[derive(Clone, Copy, Debug)]
pub struct View<'a>(rc_array, PhantomData<&'a [f64]>);

// A view is a shared slice.
unsafe impl Send for View<'_> {}
unsafe impl Sync for View<'_> {}

impl<'a> View<'a> {
    /// `data` holds one row after another.
    pub fn row_major(data: &'a [f64], rows: usize, columns: usize) -> Self {
        let length = data.len();
        assert!(rows.checked_mul(columns) == Some(length), "{length} is not {rows} x {columns}");
        Self::strided(data, 0, [rows, columns], [columns as isize, 1])
    }

    /// `data` holds one column after another.
    pub fn column_major(data: &'a [f64], rows: usize, columns: usize) -> Self {
        Self::row_major(data, columns, rows).transposed()
    }

    /// Element (i, j) is `data[first + i * strides[0] + j * strides[1]]`.
    pub fn strided(data: &'a [f64], first: usize, shape: [usize; 2], strides: [isize; 2]) -> Self {
        let ([rows, columns], [row_stride, column_stride]) = (shape, strides);
        let reach = |axis: usize| (shape[axis] as i128 - 1) * strides[axis] as i128;
        let inside = |(down, across): (i128, i128)| {
            (0..data.len() as i128)
                .contains(&down.saturating_add(across).saturating_add(first as _))
        };
        let corners = [(0, 0), (reach(0), 0), (0, reach(1)), (reach(0), reach(1))];
        assert!(shape.contains(&0) || corners.into_iter().all(inside), "the view leaves its slice");
        let data = data.as_ptr().wrapping_add(first);
        Self(rc_array { data, rows, columns, row_stride, column_stride }, PhantomData)
    }

    /// A view of an array that lives for `'a`.
    pub(crate) unsafe fn from_raw(array: rc_array) -> Self {
        Self(array, PhantomData)
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.0.rows, self.0.columns]
    }

    /// A copy of the values.
    pub fn to_matrix(&self) -> Matrix {
        let rc_array { data, rows, columns, row_stride, column_stride } = self.0;
        let offset = |i: usize, j: usize| i as isize * row_stride + j as isize * column_stride;
        let row = |i| (0..columns).map(move |j| unsafe { *data.offset(offset(i, j)) });
        Matrix { values: (0..rows).flat_map(row).collect(), rows, columns }
    }

    /// The same values, with rows and columns exchanged.
    pub fn transposed(mut self) -> Self {
        std::mem::swap(&mut self.0.rows, &mut self.0.columns);
        std::mem::swap(&mut self.0.row_stride, &mut self.0.column_stride);
        self
    }
}

/// What can be read as a matrix without a copy. A slice of numbers is one column.
pub trait AsView {
    /// The view.
    fn as_view(&self) -> View<'_>;
}

/// The C view, which is valid as long as `values` is borrowed.
pub(crate) fn array(values: &(impl AsView + ?Sized)) -> rc_array {
    values.as_view().0
}

macro_rules! views {
    ($([$($generics:tt)*] $type:ty: |$values:ident| $view:expr;)*) => {$(
        impl<$($generics)*> AsView for $type {
            fn as_view(&self) -> View<'_> {
                let $values = self;
                $view
            }
        }
    )*};
}

views! {
    [] View<'_>: |view| *view;
    [] Matrix: |matrix| View::row_major(&matrix.values, matrix.rows, matrix.columns);
    [] [f64]: |column| View::row_major(column, column.len(), 1);
    [] Vec<f64>: |column| column[..].as_view();
    [const M: usize] [f64; M]: |column| column[..].as_view();
    [const N: usize] [[f64; N]]: |rows| View::row_major(rows.as_flattened(), rows.len(), N);
    [const N: usize] Vec<[f64; N]>: |rows| rows[..].as_view();
    [const M: usize, const N: usize] [[f64; N]; M]: |rows| rows[..].as_view();
    [T: AsView + ?Sized] &T: |values| (**values).as_view();
}

/// An owned, row-major matrix. `matrix[i]` is row i, so `matrix[i][j]` is an element.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    values: Vec<f64>,
    rows: usize,
    columns: usize,
}

impl Matrix {
    pub(crate) fn zeros(rows: usize, columns: usize) -> Result<Self> {
        let (mut values, length) = (Vec::new(), rows.saturating_mul(columns));
        if values.try_reserve_exact(length).is_err() {
            return Err(Error::new(
                Status::Memory,
                format!("no room for {rows} x {columns} values"),
            ));
        }
        values.resize(length, 0.0);
        Ok(Self { values, rows, columns })
    }

    pub(crate) fn buffer(&mut self) -> rc_buffer {
        let (data, rows, columns) = (self.values.as_mut_ptr(), self.rows, self.columns);
        rc_buffer { data, rows, columns, row_stride: columns as isize, column_stride: 1 }
    }

    /// A new matrix that `fill` writes to.
    pub(crate) fn filled(
        rows: usize,
        columns: usize,
        fill: impl FnOnce(&rc_buffer) -> Result<()>,
    ) -> Result<Self> {
        let mut matrix = Self::zeros(rows, columns)?;
        fill(&matrix.buffer()).map(|()| matrix)
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// The values, row after row.
    pub fn as_slice(&self) -> &[f64] {
        &self.values
    }

    /// The values, row after row.
    pub fn into_vec(self) -> Vec<f64> {
        self.values
    }
}

impl Index<usize> for Matrix {
    type Output = [f64];

    fn index(&self, row: usize) -> &[f64] {
        assert!(row < self.rows, "there is no row {row} among {}", self.rows);
        &self.values[row * self.columns..][..self.columns]
    }
}
