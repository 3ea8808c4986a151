//! Runs code in the default floating-point state, whatever traps, rounding or flushing the host has set.
//!
//! The compiler takes the default state for granted, and would move arithmetic across a change of it. So the change,
//! the call and the change back are one `asm!` block.

/// Runs `body`, which must not unwind, and returns the host its own state back.
#[inline]
pub fn in_default_state(mut body: &mut dyn FnMut()) {
    arch::call(&mut body);
}

#[cfg(target_arch = "x86_64")]
mod arch {
    use std::arch::asm;

    /// MXCSR: all exceptions masked, round to nearest, subnormals kept.
    const SSE_DEFAULT: u32 = 0x1f80;
    const SSE_FLAGS: u32 = 0x3f;
    /// The x87 control word, which some of the C library's mathematics obeys.
    const X87_MASKS: u32 = 0x3f;
    const X87_ROUNDING: u32 = 0xc00;

    #[inline(never)]
    extern "sysv64" fn enter(body: &mut &mut dyn FnMut()) {
        body();
    }

    #[inline]
    pub fn call(body: &mut &mut dyn FnMut()) {
        let (mut sse, mut x87) = (0_u32, 0_u16);
        // SAFETY: it only stores the two control registers in the two locals.
        unsafe { asm!("stmxcsr [{}]", "fnstcw [{}]", in(reg) &mut sse, in(reg) &mut x87, options(nostack)) };
        let x87 = u32::from(x87);
        let states = [SSE_DEFAULT, x87 & !X87_ROUNDING | X87_MASKS, sse, x87];
        if sse & !SSE_FLAGS == states[0] && x87 == states[1] {
            return enter(body);
        }
        // SAFETY: `enter` gets its argument by its own convention, keeps r12, and does not unwind. The block leaves
        // the state as it found it.
        unsafe {
            asm!(
                "ldmxcsr [r12]",
                "fldcw [r12 + 4]",
                "call {enter}",
                // An x87 flag that was raised while masked would trap once it is unmasked.
                "fnclex",
                "ldmxcsr [r12 + 8]",
                "fldcw [r12 + 12]",
                enter = sym enter,
                in("r12") &states,
                in("rdi") body,
                clobber_abi("sysv64"),
            );
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arch {
    use std::arch::asm;

    extern "C" fn enter(body: &mut &mut dyn FnMut()) {
        body();
    }

    #[inline]
    pub fn call(body: &mut &mut dyn FnMut()) {
        // SAFETY: `enter` gets its argument by its own convention, keeps x20, and does not unwind. The block leaves
        // the state as it found it. FPCR is zero by default, and slow to write.
        unsafe {
            asm!(
                "mrs x20, fpcr",
                "cbz x20, 2f",
                "msr fpcr, xzr",
                "2:",
                "bl {enter}",
                "cbz x20, 3f",
                "msr fpcr, x20",
                "3:",
                enter = sym enter,
                out("x20") _,
                in("x0") body,
                clobber_abi("C"),
            );
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("the C interface guards the floating-point state on x86-64 and AArch64 only");
