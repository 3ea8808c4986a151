//! What no C test can provoke: a panic.

use std::ffi::CStr;
use std::process::Command;
use std::ptr::{null, null_mut};

use mateline::base::{Arena, Control};

use crate::prelude::*;

struct counter(Handle<u32>);
handle!(counter, u32);
item!(char, MATELINE_KIND_ENTITY);
item!(u8, MATELINE_KIND_JOINT);

#[test]
fn a_panic_is_a_status_and_poisons_only_a_handle_that_was_being_changed() {
    let (handle, mut error) = (counter::into_raw(0, Ids::fresh()), null_mut());
    // SAFETY: the pointers are live.
    unsafe {
        assert_eq!(view(handle, null_mut(), |_, _| panic!("in a getter")), MATELINE_INTERNAL);
        assert_eq!(view(handle, null_mut(), |_, _| Ok(())), MATELINE_OK);
        assert_eq!(edit(handle, &mut error, |count, _| panic!("at {count}")), MATELINE_INTERNAL);
        assert_eq!(CStr::from_ptr(mateline_error_message(error)), c"internal error in Mateline: at 0");
        assert_eq!(view(handle, null_mut(), |_, _| Ok(())), MATELINE_POISONED);
        let threads = Control { threads: 4, ..Control::default() };
        let on_workers = || Ok(threads.parallel_map(64, || panic!("on each thread"), |(), _| ()).map(drop)?);
        assert_eq!(guard(null_mut(), on_workers), MATELINE_INTERNAL);
        mateline_error_free(error);
        free(handle);
    }
}

#[test]
fn a_caught_panic_prints_nothing() {
    let output =
        Command::new(std::env::current_exe().unwrap()).args(["a_panic_is_a_status", "--nocapture"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn a_handle_is_busy_while_a_call_changes_it() {
    let (handle, mut inner) = (counter::into_raw(0, Ids::fresh()), MATELINE_OK);
    // SAFETY: the pointers are live.
    unsafe {
        edit(handle, null_mut(), |_, _| {
            inner = view(handle, null_mut(), |_, _| Ok(()));
            Ok(())
        });
        assert_eq!(
            [inner, view(null::<counter>(), null_mut(), |_, _| Ok(()))],
            [MATELINE_BUSY, MATELINE_INVALID_ARGUMENT]
        );
        free(handle);
    }
}

#[test]
fn an_id_is_valid_in_a_clone_and_nowhere_else() {
    let (mut arena, mut ids) = (Arena::default(), Ids::fresh());
    let kept = ids.register(arena.insert('a'));
    let (mut snapshot, mut snapshot_ids) = (arena.clone(), ids.fork());
    let undone = ids.register(arena.insert('b'));
    let redone = snapshot_ids.register(snapshot.insert('c'));
    assert_eq!([kept, redone].map(|id| snapshot[snapshot_ids.unpack(id).unwrap()]), ['a', 'c']);
    assert!(snapshot_ids.unpack::<char>(undone).is_err() && ids.unpack::<char>(redone).is_err());
    assert!(Ids::fresh().unpack::<char>(kept).is_err() && ids.unpack::<u8>(kept).is_err());
}

#[test]
fn equal_contents_are_interned_once() {
    let pool = InternPool::default();
    let first = pool.text(Some("12345678"));
    assert_ne!(first, pool.text(Some("1234567")));
    assert_eq!(first, pool.text(Some("12345678")));
    // SAFETY: the pool are alive.
    assert_eq!(unsafe { CStr::from_ptr(first) }, c"12345678");
}
