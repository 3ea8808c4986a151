//! Random sequences of every C call, on a sketch and a mechanism. The pointers are good, and all else is arbitrary.

#![no_main]

use std::any::{Any, TypeId};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use libfuzzer_sys::arbitrary::Unstructured;
use mateline_capi::{assembly::*, common::*, exchange::*, interference::*, kinematics::*, mesh::*, motion::*, sketch::*};

/// The maximum of any count argument.
const MOST: usize = 12;
/// The items behind a pointer to numbers: enough for any product of counts, and for a pose of each instance.
const ROOM: usize = 4096;
const SKETCH: &str = include_str!("../seeds/document/sketch.json");
const MECHANISM: &str = include_str!("../seeds/document/mechanism.json");
const TEXTS: [&CStr; 10] = [c"a", c"b", c"origin", c"crank", c"", c"file.json", c"file.urdf", c"file.step", c"file.obj", c"file.svg"];
const NUMBERS: [f64; 10] = [0.0, 1.0, -1.0, std::f64::consts::PI, 1e-9, 1e-300, 1e12, 1e300, f64::INFINITY, f64::NAN];

struct Host<'a> {
    input: Unstructured<'a>,
    ids: Vec<mateline_id>,
    /// Where each handle is kept, with its type and its `_free`. A slot is null if its call failed.
    handles: Vec<(TypeId, *mut *mut c_void, unsafe fn(*mut c_void))>,
    /// What this call's pointers point to.
    memory: Vec<Box<dyn Any>>,
}

impl Host<'_> {
    fn make<T: Make>(&mut self, name: &str) -> T {
        T::make(self, name)
    }

    fn byte(&mut self) -> usize {
        self.input.arbitrary::<u8>().unwrap_or(0).into()
    }

    /// Some arbitrary items, and then zeros.
    fn array<T: Make + 'static>(&mut self, name: &str, filled: usize) -> *mut T {
        // SAFETY: the header's structs may be all zero.
        let zero = || unsafe { std::mem::zeroed() };
        let mut items: Vec<T> = (0..filled).map(|_| self.make(name)).collect();
        items.resize_with(if size_of::<T>() > 64 { MOST } else { ROOM }, zero);
        let pointer = items.as_mut_ptr();
        self.memory.push(Box::new(items));
        pointer
    }

    /// Collects the ids of the newest sketch and assembly, and returns whether they are still small.
    fn look(&mut self) -> bool {
        let (sketch, assembly) = (self.newest::<mateline_sketch>(0), self.newest::<mateline_assembly>(0));
        (MATELINE_KIND_ENTITY..=MATELINE_KIND_RELATION).all(|kind| {
            let (mut ids, mut count) = ([0; 40], 0);
            // SAFETY: the pointers are live.
            let status = unsafe {
                match kind {
                    ..=MATELINE_KIND_CONSTRAINT => {
                        mateline_sketch_items(sketch, kind, ids.as_mut_ptr(), 40, &mut count, null_mut())
                    }
                    _ => mateline_assembly_items(assembly, kind, ids.as_mut_ptr(), 40, &mut count, null_mut()),
                }
            };
            let new: Vec<_> = ids.into_iter().take(count).filter(|id| !self.ids.contains(id)).collect();
            self.ids.extend(new);
            status == MATELINE_OK
        })
    }

    fn newest<T: 'static>(&self, skipped: usize) -> *mut T {
        // SAFETY: the slots live as long as the host.
        let of_type = self.handles.iter().rev().filter(|it| it.0 == TypeId::of::<T>()).map(|it| unsafe { *it.1 });
        of_type.filter(|handle| !handle.is_null()).nth(skipped).unwrap_or(null_mut()).cast()
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        // SAFETY: each slot is a box, and holds null or a handle of the type that `free` takes.
        self.handles.iter().for_each(|&(_, place, free)| unsafe { free(*Box::from_raw(place)) });
    }
}

/// An arbitrary argument or field. Zero bytes make the default.
trait Make {
    fn make(host: &mut Host, name: &str) -> Self;
}

macro_rules! make {
    ($type:ty, |$host:tt, $name:tt| $body:expr) => {
        impl Make for $type {
            fn make($host: &mut Host, $name: &str) -> Self {
                $body
            }
        }
    };
}

macro_rules! pointers {
    ($($type:ty),*) => {$(
        make!(*const $type, |host, name| match host.byte() {
            0 => null(),
            count => host.array(name, 1 + (count - 1) % MOST),
        });
        make!(*mut $type, |host, name| host.array(name, 1));
    )*};
}

macro_rules! handle {
    ($type:ty, $free:ident) => {
        make!(*mut $type, |host, _| {
            let skipped = host.byte() / 100;
            host.newest(skipped)
        });
        make!(*const $type, |host, name| host.make::<*mut $type>(name));
        make!(*mut *mut $type, |host, _| {
            let place = Box::into_raw(Box::new(null_mut()));
            // SAFETY: it is given a handle of this type.
            host.handles.push((TypeId::of::<$type>(), place, |handle| unsafe { $free(handle.cast()) }));
            place.cast()
        });
    };
}

make!(u32, |host, _| (host.byte() % 32) as u32);
make!(i32, |host, _| (host.byte() as i32 + 1) % 4 - 1);
make!(usize, |host, _| host.byte() % (MOST + 1));
make!(u64, |host, _| host.byte().checked_sub(1).map_or(0, |index| host.ids[index % host.ids.len()]));
make!(f64, |host, _| {
    let byte = host.byte();
    NUMBERS.get(byte).copied().unwrap_or((byte as f64 - 130.0) / 4.0)
});
make!(*const c_char, |host, _| host.byte().checked_sub(1).map_or(null(), |index| TEXTS[index % TEXTS.len()].as_ptr()));
make!(*const c_void, |host, name| host.make::<*const u32>(name).cast());
make!(*mut c_void, |_, _| null_mut());
make!(mateline_veto, |host, _| (host.byte() > 200).then_some(keep_small));
pointers!(u32, u64, usize, f64, *const c_char);

/// Rejects a step once any joint's value is past 2.
unsafe extern "C" fn keep_small(_: *mut c_void, step: *const mateline_assembly) -> mateline_bool {
    let mut values = [mateline_setting::default(); 256];
    // SAFETY: the pointers are live.
    unsafe { mateline_assembly_values(step, values.as_mut_ptr(), values.len(), null_mut(), null_mut()) };
    values.iter().all(|value| value.number.abs() <= 2.0).into()
}

impl<T: Make, const N: usize> Make for [T; N] {
    fn make(host: &mut Host, name: &str) -> Self {
        std::array::from_fn(|_| host.make(name))
    }
}

include!(concat!(env!("OUT_DIR"), "/calls.rs"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut host = Host { input: Unstructured::new(bytes), ids: Vec::new(), handles: Vec::new(), memory: Vec::new() };
    // SAFETY: the pointers are live.
    unsafe {
        let (sketch, mechanism) = (SKETCH.as_ptr().cast(), MECHANISM.as_ptr().cast());
        mateline_sketch_load(null(), sketch, SKETCH.len(), null(), null(), null_mut(), host.make(""), null_mut());
        mateline_assembly_load(null(), mechanism, MECHANISM.len(), null(), null(), null_mut(), host.make(""), null_mut());
        mateline_checker_new(host.make(""), null_mut());
    }
    for _ in 0..30 {
        if host.input.is_empty() || !host.look() {
            break;
        }
        let (name, call) = CALLS[host.byte() % CALLS.len()];
        if call(&mut host) == MATELINE_INTERNAL {
            // SAFETY: the call has just given this error.
            panic!("{name}: {:?}", unsafe { CStr::from_ptr(mateline_error_message(host.newest(0))) });
        }
        host.memory.clear();
    }
});
