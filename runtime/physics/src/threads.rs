//! Selects the thread pool for a step. Rapier runs on the rayon pool that it is called from.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::rc::Rc;
use std::sync::LazyLock;

/// The number of threads that a step may use. It never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// A count that is chosen from the number of awake bodies.
    #[default]
    Auto,
    /// Exactly this count.
    Fixed(NonZeroUsize),
}

/// With fewer awake bodies per thread, waking the threads costs more than they save.
const MIN_BODIES_PER_THREAD: usize = 300;
/// A second thread in the caller's pool needs no handoff, so it pays off from this lower awake body count.
const MIN_BODIES_FOR_SECOND_THREAD: usize = 150;
/// The solver's stages synchronize at barriers, so more threads than this only wait for each other.
const MAX_AUTO_THREADS: usize = 8;

static CORE_COUNT: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

thread_local! {
    static IS_DEDICATED: Cell<bool> = const { Cell::new(false) };
    /// The pool in which a dedicated thread is a worker. Its first step fixes the size. `None` if it was one already.
    static CALLER_POOL: OnceCell<Option<ThreadPool>> = const { OnceCell::new() };
    /// Pools by thread count. They are per caller, because two steps in one pool could block each other.
    static WORKER_POOLS: RefCell<BTreeMap<usize, Rc<ThreadPool>>> = RefCell::default();
}

/// Lets steps run on the current thread itself, which saves a handoff that takes longer than a small step.
///
/// The thread's next step makes it a worker of a private rayon pool, which it can never leave, and its own parallel
/// iterators then use that pool. So call this only on a thread that you own and that exists to run a game.
pub fn dedicate_current_thread() {
    IS_DEDICATED.set(true);
}

/// Runs `step` in a pool whose size is given by `threads` or, for `Threads::Auto`, derived from `awake_count`.
pub(crate) fn run_in_pool(threads: Threads, awake_count: usize, step: impl FnOnce() + Send) {
    let caller_pool_size = match threads {
        Threads::Fixed(count) => count.get(),
        Threads::Auto if awake_count < MIN_BODIES_FOR_SECOND_THREAD => 1,
        Threads::Auto => (*CORE_COUNT).min(2),
    };
    let has_caller_pool = IS_DEDICATED.get()
        && CALLER_POOL.with(|pool| {
            pool.get_or_init(|| create_builder(caller_pool_size).use_current_thread().build().ok()).is_some()
        });
    let thread_count = match threads {
        Threads::Fixed(count) => count.get(),
        Threads::Auto => {
            let power_of_two: usize = 1 << (awake_count / MIN_BODIES_PER_THREAD).max(1).ilog2();
            let count = power_of_two.min(*CORE_COUNT).min(MAX_AUTO_THREADS);
            if has_caller_pool { count.max(rayon::current_num_threads()) } else { count }
        }
    };
    // Outside a pool, `current_num_threads` would initialize the global one.
    let is_worker = rayon::current_thread_index().is_some();
    if is_worker && rayon::current_num_threads() == thread_count && (has_caller_pool || thread_count == 1) {
        return step();
    }
    let create_pool = || Rc::new(create_builder(thread_count).build().expect("failed to spawn the physics threads"));
    let pool = WORKER_POOLS.with_borrow_mut(|pools| Rc::clone(pools.entry(thread_count).or_insert_with(create_pool)));
    pool.install(step);
}

fn create_builder(thread_count: usize) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(thread_count).thread_name(|index| format!("physics-{index}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::thread;

    #[test]
    fn a_step_joins_only_a_dedicated_thread_to_a_pool() {
        let runs_on_caller = || {
            let mut step_thread = None;
            run_in_pool(Threads::Auto, 1, || step_thread = Some(thread::current().id()));
            step_thread == Some(thread::current().id())
        };
        assert!(!runs_on_caller());
        assert_eq!(rayon::current_thread_index(), None);
        dedicate_current_thread();
        assert!(runs_on_caller());
    }
}
