"""How much a file may ask of us."""

from dataclasses import dataclass

from qetriage.errors import InputError

MEGABYTE = 1_000_000


@dataclass(frozen=True, slots=True)
class Limits:
    file_bytes: int = 300 * MEGABYTE  # also all the bilingual files of one package together
    segments: int = 500_000
    depth: int = 200
    unit_elements: int = 200_000
    header_elements: int = 2_000_000
    unpacked_bytes: int = 1000 * MEGABYTE
    members: int = 20_000

    def check_size(self, size: int) -> None:
        if size > self.file_bytes:
            raise InputError(
                f"{size / MEGABYTE:,.0f} MB is over the limit of {self.file_bytes / MEGABYTE:,.0f} MB; "
                "split the job into smaller files"
            )

    def check_segments(self, count: int) -> None:
        if count > self.segments:
            raise InputError(
                f"over the limit of {self.segments:,} segments; split the job into smaller files"
            )


DEFAULT_LIMITS = Limits()
