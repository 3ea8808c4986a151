//! Compiling long chains.

use anyhow::Result;
use mateline_assembly::Assembly;
use mateline_base::Control;
use mateline_kinematics::Robot;
use mateline_kinematics::dh::{Row as Link, Table};

use crate::harness::*;

fn chain(links: usize, seed: u64) -> Result<Assembly> {
    let mut random = fastrand::Rng::with_seed(seed);
    let link = |_| Link {
        d: random.f64(),
        a: random.f64(),
        alpha: random.f64(),
        limits: Some([-2.0, 2.0]),
        ..Link::default()
    };
    Ok(Table { rows: (0..links).map(link).collect(), ..Table::default() }.to_assembly(&Control::default())?)
}

pub fn compile(row: &mut Row, links: usize) -> Result<()> {
    let assembly = chain(links, row.seed())?;
    let compile = |(): &mut ()| Ok(Robot::new(&assembly, &Control::default())?);
    row.memory(peak_bytes(|| compile(&mut ()))?, links, "instance", 8192);
    row.time(
        Interface::Rust,
        repeat(|| Ok(()), compile, |(), robot| require(robot.values().len() == links, "every joint is there"))?,
    );
    Ok(())
}
