import pytest
from statements import alarms, checks, table

OTHERS = ("Memory bandwidth | 4.0 TB/s | 8.0 TB/s | 2x", "TDP | 700 W | 840 W | 1.2x")


def gains(header, cell):
    return table(f" | Kite K7 | Kite K9 | {header}", f"Memory | 128 GB | 192 GB | {cell}")


STATED = [
    (gains("Gain", "{}"), "1.5×", "2.5×"),
    (gains("Change", "{}"), "+50%", "+33%"),
    (gains("Change (%)", "{}"), "50", "60"),
    (gains("Ratio", "{}"), "1.50", "1.75"),
    (gains("Ratio", "{}"), "×1.5", "×1.7"),
    (gains("Δ", "{}"), "+64 GB", "+46 GB"),
    (gains("Difference", "{}"), "64 GB", "46 GB"),
    (gains("K9 vs K7", "{}"), "50% more", "70% more"),
    (gains("K9 / K7", "{}"), "1.5x", "1.7x"),
    (gains("Generational uplift", "{}"), "~1.5x", "~2.5x"),
    (table(" | Kite K9 | Kite K7 | Advantage", "Memory | 192 GB | 128 GB | {}"), "+50%", "+33%"),
    (table(" | Kite K7 | Kite K9 | Change", "TDP | 700 W | 560 W | {}"), "−20%", "−35%"),
    (table(" | Kite K7 | Kite K9 | Change", "TDP | 700 W | {} | Unchanged"), "700 W", "750 W"),
    (table(" | Kite K7 | Kite K9 | Gain", "Ray units | 6 | 16 | {}", OTHERS[0]), "2.7x", "3.3x"),
    (table(" | Kite K7 | Kite K9 | Gain", "FP8 (TFLOPS) | 400 | 1,000 | {}"), "2.5x", "3.5x"),
    (
        table(
            " | Kite K7 | Kite K9 | Gain", "FP8 dense / sparse | 400 / 800 TFLOPS | 1,000 / 2,000 TFLOPS | {}"
        ),
        "2.5x",
        "3.5x",
    ),
    (table("Spec | Unit | Kite K7 | Kite K9 | Gain", "Memory | GB | 128 | 192 | {}"), "1.5x", "2.5x"),
    (table(" | Kite K7 | Kite K9 | Remarks", "Memory | 128 GB | 192 GB | {}", *OTHERS), "1.5x", "2.5x"),
    (
        table(" | Kite K5 | Kite K7 | Kite K9 | K9 vs K5", "Memory | 64 GB | 128 GB | 192 GB | {}"),
        "3.0x",
        "1.5x",
    ),
    (table(" | Kite K5 | Kite K7 | Kite K9 | Gain", "Memory | 64 GB | 128 GB | 192 GB | {}"), "1.5x", "4.5x"),
    (
        table(
            "GPU | Memory | Memory bandwidth",
            "Kite K7 | 128 GB | 4.0 TB/s",
            "Kite K9 | 192 GB | 8.0 TB/s",
            "Gain | {} | 2x",
        ),
        "1.5x",
        "2.5x",
    ),
    (
        table(
            "GPU | Memory bandwidth | Relative",
            "Kite K3 | 1.0 TB/s | 1.0x",
            "Kite K5 | 2.5 TB/s | 2.5x",
            "Kite K7 | 4.0 TB/s | 4.0x",
            "Kite K9 | 9.6 TB/s | {}",
        ),
        "9.6x",
        "6.9x",
    ),
    (
        table(
            " | Kite K7 | Kite K9",
            "Memory | 128 GB | 192 GB ({})",
            "Memory bandwidth | 4.0 TB/s | 8.0 TB/s (2x)",
            "TDP | 700 W | 840 W (+20%)",
        ),
        "+50%",
        "+70%",
    ),
]

NOT_ABOUT_THE_ROW = [
    table("Model | Batch | Tokens/s | Speedup", "Small | 8 | 900 | 2.1x", "Large | 16 | 400 | 3.5x"),
    table(" | Kite K7 | Kite K9 | Training speedup", "FP8 | 400 TFLOPS | 1,000 TFLOPS | 1.7x"),
    table(" | Kite K7 | Kite K9 | Gain", "PCIe | Gen 5 | Gen 6 | 2x"),
    table(" | Kite K7 | Kite K9 | Gain", "PCIe generation | 5.0 | 6.0 | 2x"),
    table(" | Kite K7 | Kite K9 | Gain", "Process | 5 nm | 3 nm | 1.3x density"),
    table(" | Kite K7 | Kite K9 | Gain", "Latency | 2 ms | 500 µs | 4x"),
    table(" | Kite K7 | Kite K9 | Gain", "TDP | 700 W | 840 W | 2x per watt"),
    table(" | Kite K7 | Kite K9 | Gain", "Memory | 128 GB at 4 TB/s | 192 GB at 12 TB/s | 3x bandwidth"),
    table(" | Kite K7 | Kite K9 | Utilisation", "FP8 | 400 TFLOPS | 1,000 TFLOPS | 71%"),
    table("Kernel | Peak | Measured | Share of time", "Copy | 900 GB/s | 700 GB/s | 12%"),
    table(" | Kite K7 | Kite K9 | Notes", "Memory | 128 GB | 192 GB | Same stacks"),
    table(" | Kite K7 | Kite K9 | Kite K9 node", "NICs | 1x 400 Gb/s | 2x 400 Gb/s | 8x"),
]


@pytest.mark.parametrize(("page", "right", "wrong"), STATED)
def test_a_result_in_a_table_is_held_to_its_row(page, right, wrong):
    assert {check.outcome for check in checks(page.format(right))} == {"holds"}
    assert not alarms(page.format(right))
    assert [alarm.kind for alarm in alarms(page.format(wrong))] == ["rule"]


@pytest.mark.parametrize("page", NOT_ABOUT_THE_ROW)
def test_a_column_about_something_else_is_not_checked(page):
    assert not checks(page)


@pytest.mark.parametrize(
    "row",
    [
        "Memory | 128 GB at 4 TB/s | 192 GB at 12 TB/s | 3x",
        "Network | 2x 200 Gb/s | 4x 400 Gb/s | 4x",
        "Memory | 4 x 32 GB | 8 x 48 GB | 3x",
    ],
)
def test_a_cell_of_several_figures_raises_no_alarm(row):
    assert not alarms(table(" | Kite K7 | Kite K9 | Gain", row))
