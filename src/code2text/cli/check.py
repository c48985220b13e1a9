import typer

from code2text.cli.options import ConfigArgument, SetOption, StoreOption, run_config


def command(config: ConfigArgument, store: StoreOption = None, overrides: SetOption = None) -> None:
    """Validate the config and inputs, reach each service, and estimate calls and tokens."""
    from code2text.pipeline.preflight import check

    exit_codes = []
    for finding in check(run_config(config, store, overrides)):
        print(f"{'FAIL' if finding.error else 'ok':<5} {finding.subject:<12} {finding.message}")
        if finding.error:
            exit_codes.append(finding.error.exit_code)
    if exit_codes:
        raise typer.Exit(min(exit_codes))  # bad input outranks a passing fault
