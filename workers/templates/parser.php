<?php
// A parser for urldiff to test. Put your own in place of `parse_url`, and hand its answer on unchanged.

/**
 * Leave out a key that your parser does not have. A null value is an absent component, and no array is a rejection.
 *
 * @return array<string, string|int|null>|null
 */
function parse(string $text): ?array
{
    $url = parse_url($text);
    return $url === false ? null : [
        'scheme' => $url['scheme'] ?? null,
        'host' => $url['host'] ?? null,
        'port' => $url['port'] ?? null,
        'path' => $url['path'] ?? null,
    ];
}
