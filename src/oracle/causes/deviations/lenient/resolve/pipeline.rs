//! The steps of reference resolution, in their order. With every switch off, they are RFC 3986, section 5.2.

use super::dot_segments_removed::DotRemoval;
use super::{
    base_fields_inherited, base_fragment_not_stripped, dot_segments_by_text_search, dot_segments_in_base,
    dot_segments_kept, host_merged_into_path, leading_slash, merge_skipped, paths_before_merge,
    reference_parts_ignored, reference_refused, reference_without_path, target_serialization, trailing_slash,
};
use crate::model::{Component, ComponentSet, Reading, Request};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::deviations::lenient::parse::{self, input_role::Role, pipeline::read};
use crate::oracle::causes::deviations::rfc::{panics, resolution::MergedPath, splitting::Grammar};
use crate::strict::{parts::Parts, resolve::inherit};

pub(crate) fn resolve(grammar: Grammar, request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let reference = read(grammar, request.input, Role::Reference, switches);
    let base = read(grammar, request.base, Role::Base, switches);
    if let Some(panic) = panics::on_uri(&base, switches) {
        return panic;
    }
    let mut target = transform(&base.parts(), &reference.parts(), switches);
    // Some APIs give the target as text, which can mean something else when the caller parses it.
    let text = host_merged_into_path::target_text(&base.parts(), &reference.parts(), request, switches)
        .or_else(|| target_serialization::text_to_read_again(&target.parts(), request, switches));
    if let Some(text) = text {
        target = read(Grammar::UriReference, &text, Role::Target, switches);
    } else if parse::valid_input_refused::refuses(&target.parts(), Role::Target, switches) {
        target.invalid.insert(Component::Acceptance);
    }
    if base.value(Component::Scheme).is_none() {
        target.invalid.insert(Component::Scheme);
    }
    target.set_invalid(target.invalid.or(base.invalid).or(reference.invalid));
    if let Some(panic) = panics::on_target(&target, switches) {
        return panic;
    }
    parse::fields_dropped_or_moved::apply(&mut target, switches);
    target
}

/// Section 5.2.2: which components come from the base, and which from the reference.
fn transform(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> Reading {
    if let Some(target) = merge_skipped::target(base, reference, switches) {
        return target;
    }
    let was_empty = *reference == Parts::default();
    let reference = reference_parts_ignored::apply(base, *reference, switches);
    let (base_path, own_path) = paths_before_merge::apply(base, &reference, switches);
    let (base, reference) = (Parts { path: &base_path, ..*base }, Parts { path: &own_path, ..reference });
    if let Some(target) = base_fragment_not_stripped::target(&base, &reference, switches) {
        return target;
    }
    let (cut_base, reference) = reference_without_path::apply(base, reference, switches);
    let path = target_path(&cut_base, &reference, was_empty, switches);
    let target = Parts { path: &path, ..inherit(&cut_base, &reference) };
    let mut target = base_fields_inherited::apply(target, &base, &reference, switches);
    leading_slash::in_target(&mut target, switches);
    if reference_refused::refuses(&cut_base, &reference, switches) {
        target.set_invalid(ComponentSet::of(Component::Acceptance));
    }
    target
}

/// Sections 5.2.3 and 5.2.4: merges the paths and removes the dot segments. `was_empty` is about the
/// reference as it was written.
fn target_path(
    base: &Parts<'_>,
    reference: &Parts<'_>,
    was_empty: bool,
    switches: &mut Switches<'_>,
) -> Vec<u8> {
    let merged = MergedPath::of(base, reference, switches);
    if let Some(path) = dot_segments_in_base::taken_for_names(base, reference, switches) {
        return path;
    }
    let mut path = merged.text().to_vec();
    // A lenient step that acts on the path overrides some deviations of `MergedPath`, so each says if it did.
    let mut is_lenient = leading_slash::in_merged_path(&mut path, base, reference, switches);
    let removal = DotRemoval::of(&path, switches);
    if removal.has_effect() && dot_segments_kept::keeps(base, reference, switches) {
        return path;
    }
    if let Some(path) = dot_segments_by_text_search::apply(&path, &removal.result, reference, switches) {
        return path;
    }
    is_lenient |= removal.result != path && dot_segments_in_base::are_removed(reference, was_empty, switches);
    is_lenient |= removal.fire_options(switches);
    let mut result = removal.result;
    is_lenient |= trailing_slash::apply(&mut result, &path, reference, switches);
    merged.finish(result, is_lenient, switches)
}
