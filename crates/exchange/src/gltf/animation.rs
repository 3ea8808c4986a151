//! Keyframes for node motion and for the visibility of overlaps.

use mateline_geom::Pose;
use serde::Serialize;

use super::buffer::Buffer;
use crate::recording::Frame;

#[derive(Default, Serialize)]
pub(super) struct Animation {
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
    /// The accessor of every frame's time.
    #[serde(skip)]
    times: Option<usize>,
}

#[derive(Serialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Serialize)]
struct Target {
    node: usize,
    path: &'static str,
}

#[derive(Serialize)]
struct Sampler {
    input: usize,
    output: usize,
    interpolation: &'static str,
}

impl Animation {
    /// Moves `node` through `track`, which has its local pose in each of `frames`.
    pub fn add_motion(&mut self, buffer: &mut Buffer, frames: &[Frame], node: usize, track: &[Pose]) {
        let translations: Vec<_> = track.iter().map(|pose| pose.translation.vector.cast::<f32>().into()).collect();
        self.add_if_varying::<3>(buffer, frames, Target { node, path: "translation" }, &translations);
        // Of q and −q, choose the one nearer to the previous key, so that interpolation takes the shorter arc.
        let mut last = track.first().map(|pose| pose.rotation.coords).unwrap_or_default();
        let align_hemisphere = |pose: &Pose| {
            last = pose.rotation.coords * pose.rotation.coords.dot(&last).signum();
            last.cast::<f32>().into()
        };
        let rotations: Vec<_> = track.iter().map(align_hemisphere).collect();
        self.add_if_varying::<4>(buffer, frames, Target { node, path: "rotation" }, &rotations);
    }

    /// Scales `node` to zero, except from the frame at `index` until the next.
    pub fn show_during(&mut self, buffer: &mut Buffer, frames: &[Frame], node: usize, index: usize) {
        if frames.len() > 1 {
            let key_range = index.saturating_sub(1)..frames.len().min(index + 2);
            let key = |key: usize| ([frames[key].seconds], [f32::from(key == index); 3]);
            let (times, scales): (Vec<_>, Vec<_>) = key_range.map(key).unzip();
            let sampler =
                Sampler { input: buffer.add_times(&times), output: buffer.add_keys(&scales), interpolation: "STEP" };
            self.add(Target { node, path: "scale" }, sampler);
        }
    }

    pub fn into_optional_list(self) -> Option<[Self; 1]> {
        (!self.channels.is_empty()).then_some([self])
    }

    fn add_if_varying<const N: usize>(
        &mut self,
        buffer: &mut Buffer,
        frames: &[Frame],
        target: Target,
        keys: &[[f32; N]],
    ) {
        if keys.iter().any(|key| *key != keys[0]) {
            let times = || buffer.add_times(&frames.iter().map(|frame| [frame.seconds]).collect::<Vec<_>>());
            let input = *self.times.get_or_insert_with(times);
            self.add(target, Sampler { input, output: buffer.add_keys(keys), interpolation: "LINEAR" });
        }
    }

    fn add(&mut self, target: Target, sampler: Sampler) {
        self.channels.push(Channel { sampler: self.samplers.len(), target });
        self.samplers.push(sampler);
    }
}
