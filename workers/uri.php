<?php
// The workers of urldiff for the two parsers of PHP 8.5: Uri\Rfc3986\Uri and Uri\WhatWg\Url.

declare(strict_types=1);

require __DIR__ . '/serve.php';

/** @return array<string, string|int|null>|null */
function rfc3986(string $operation, string $input, ?string $base = null): ?array
{
    $start = $base === null ? null : Uri\Rfc3986\Uri::parse($base);
    $uri = $base !== null && $start === null ? null : Uri\Rfc3986\Uri::parse($input, $start);
    return $uri === null ? null : [
        'scheme' => $uri->getRawScheme(),
        'userinfo' => $uri->getRawUserInfo(),
        'host' => $uri->getRawHost(),
        'port' => $uri->getPort(),
        'path' => $uri->getRawPath(),
        'query' => $uri->getRawQuery(),
        'fragment' => $uri->getRawFragment(),
        'serialized' => $uri->toRawString(),
    ];
}

/** @return array<string, string|int|null>|false|null */
function whatwg(string $operation, string $input, ?string $base = null): array|false|null
{
    // The standard is defined on text.
    if (preg_match('//u', "$input $base") !== 1) {
        return false;
    }
    $start = $base === null ? null : Uri\WhatWg\Url::parse($base);
    $url = $base !== null && $start === null ? null : Uri\WhatWg\Url::parse($input, $start);
    if ($url === null) {
        return null;
    }
    $userinfo = $url->getUsername() . (($url->getPassword() ?? '') === '' ? '' : ':' . $url->getPassword());
    return [
        'scheme' => $url->getScheme(),
        'userinfo' => $userinfo === '' ? null : $userinfo,
        'host' => $url->getAsciiHost(),
        'port' => $url->getPort(),
        'path' => $url->getPath(),
        'query' => $url->getQuery(),
        'fragment' => $url->getFragment(),
        'serialized' => $url->toAsciiString(),
    ];
}

if (!class_exists(Uri\Rfc3986\Uri::class)) {
    fwrite(STDERR, 'PHP ' . PHP_VERSION . " has no extension uri\n");
    exit(1);
}
serve($argv[1], "standard=$argv[1] ops=parse,resolve fields=scheme,userinfo,host,port,path,query,fragment,serialized");
