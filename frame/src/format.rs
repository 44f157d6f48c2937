//! A file's format, from its first bytes and never from its name.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    ZippedWorkbook,
    Xls,
    Stata,
    Spss,
    Sas,
    SasTransport,
    R,
    Parquet,
    Gzip,
    Bzip2,
    Xz,
    Zstd,
    /// One that is not read: what it is, and how to convert it.
    Unsupported(&'static str),
}

const ARROW: &str =
    "an Arrow (Feather) file. In Python, convert it with pandas.read_feather(file).to_parquet(\"data.parquet\")";
const PORTABLE: &str =
    "an SPSS portable file. In R, convert it with haven::write_sav(haven::read_por(file), \"data.sav\")";
const CPORT: &str = "a SAS CPORT file. In SAS, convert it with proc cimport infile=file library=work; run;";
const R_TEXT: &str = "an R file in ASCII form. In R, load it and save the table with saveRDS(table, \"data.rds\")";

impl Format {
    /// `None` for text, and for anything unknown.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let has = |at: usize, signature: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(signature));
        Some(match bytes {
            [b'P', b'K', 3, 4, ..] => Self::ZippedWorkbook,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Self::Xls,
            // Before version 13, Stata began with the release and the byte order.
            [102..=115, 0..=2, 1, ..] => Self::Stata,
            _ if has(0, b"<stata_dta>") => Self::Stata,
            _ if has(0, b"$FL2") || has(0, b"$FL3") => Self::Spss,
            _ if has(12, b"\xc2\xea\x81\x60\xb3\x14\x11\xcf") => Self::Sas,
            _ if has(0, b"HEADER RECORD*******LIB") => Self::SasTransport,
            [b'X', b'\n', 0, 0, ..] | [b'R', b'D', b'X', b'2' | b'3', b'\n', ..] => Self::R,
            [b'P', b'A', b'R', b'1', ..0x20, ..] => Self::Parquet,
            [0x1f, 0x8b, ..] => Self::Gzip,
            _ if has(0, b"BZh") && has(4, b"1AY&SY") => Self::Bzip2,
            _ if has(0, b"\xfd7zXZ\0") => Self::Xz,
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            _ if has(0, b"ARROW1\0") => Self::Unsupported(ARROW),
            _ if has(40, b"ASCII SPSS PORT FILE") => Self::Unsupported(PORTABLE),
            _ if has(0, b"**COMPRESSED**") => Self::Unsupported(CPORT),
            _ if has(0, b"RDA3\n") || has(0, b"RDA2\n") || has(0, b"A\n3\n2") => Self::Unsupported(R_TEXT),
            _ => return None,
        })
    }

    /// For messages, after "the".
    pub fn name(self) -> &'static str {
        match self {
            Self::ZippedWorkbook | Self::Xls => "workbook",
            Self::Stata => "Stata file",
            Self::Spss => "SPSS file",
            Self::Sas => "SAS file",
            Self::SasTransport => "SAS transport file",
            Self::R => "R file",
            Self::Parquet => "Parquet file",
            Self::Gzip => "R or gzip file",
            Self::Bzip2 => "R or bzip2 file",
            Self::Xz => "R or xz file",
            Self::Zstd => "R or zstd file",
            Self::Unsupported(_) => "file",
        }
    }
}
