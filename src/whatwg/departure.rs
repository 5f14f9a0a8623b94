//! The points at which the reference can be told to leave the standard.

/// One way of leaving the standard. A cause proves itself by switching one on and getting a
/// parser's reading; each has its text in `causes::deviations`. The reference takes none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    // In the URL parser.
    BackslashStartsReference,
    BaseHostLostToDrive,
    CaretKept,
    DotDotDropsRoot,
    DrivePrefixKept,
    EmptyBaseQueryLost,
    LaterDotsOverlooked,
    OpaqueBaseMerged,
    DriveBarKept,
    DriveGluedToReference,
    DriveSegmentKept,
    EmptyHostAfterAt,
    FileSlashesCollapsed,
    OpaqueSpaceKept,
    TabEndsDrive,
    ThirdSlashRefused,
    // In the domain parser.
    AsciiPunycodeChecked,
    AsciiPunycodeAccepted,
    BidiRulePerLabel,
    CapitalSharpSFolded,
    CharacterUnknown(char),
    CombiningClassUnknown(char),
    CompositionUnknown(char),
    FirstDirectionUnchecked,
    HangulNotComposed,
    JoinerContextLoose,
    JoinerEndsChecks,
    JoiningTypeUnknown(char),
    LastDirectionUnchecked,
    LeadingHyphenSkipped,
    LongLabelRefused,
    NestedPunycodeAccepted,
    PrecomposedNotReordered,
    PropertiesUnknown(char),
    StillNonspacing(char),
}

/// Asked, where a departure would matter, whether to take it.
pub(crate) type Departs<'a> = &'a mut dyn FnMut(Departure) -> bool;
