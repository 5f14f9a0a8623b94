<?php
// A check for urldiff to audit. Put your own in its place.

/** false or an exception denies the URL. To hand on another URL, return that. */
function check(string $url): bool
{
    return parse_url($url, PHP_URL_SCHEME) === 'https' && parse_url($url, PHP_URL_HOST) === 'a.example';
}
