from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(config: ConfigArgument, store: StoreOption = None, overrides: SetOption = None) -> None:
    """Show what is done, stale or missing, and where it lies."""
    from code2text.pipeline.declaration import PIPELINE
    from code2text.pipeline.ledger import Ledger

    ledger = Ledger(run_config(config, store, overrides), PIPELINE)
    print(f"{'step':<14} {'state':<8} {'shards':>7} {'seconds':>8}  folder")
    for step in PIPELINE.values():
        state = ledger.state(step)
        if state == "off":
            print(f"{step.name:<14} off")
            continue
        done = [manifest for manifest in ledger.current(step) if manifest]
        shards = f"{len(done)}/{step.width(ledger.config)}"
        seconds = f"{sum(manifest.seconds for manifest in done):.1f}" if done else ""
        print(f"{step.name:<14} {state:<8} {shards:>7} {seconds:>8}  {ledger.folder}/{step.name}")
