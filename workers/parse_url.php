<?php
// The PHP worker of urldiff: parse_url, parse_str and the raw URL codecs. PHP has no resolver.

declare(strict_types=1);

require __DIR__ . '/serve.php';

/** @return array<string, string|int|null>|null */
function read(string $operation, string $input): ?array
{
    if ($operation === 'percent') {
        $decoded = rawurldecode($input);
        return ['decoded' => $decoded, 'encoded' => rawurlencode($decoded)];
    }
    if ($operation === 'query') {
        parse_str($input, $tree);
        return ['nested' => json_encode((object) $tree) ?: null];
    }
    $url = parse_url($input);
    return $url === false ? null : [
        'scheme' => $url['scheme'] ?? null,
        'userinfo' => isset($url['pass']) ? "{$url['user']}:{$url['pass']}" : $url['user'] ?? null,
        'host' => $url['host'] ?? null,
        'port' => $url['port'] ?? null,
        'path' => $url['path'] ?? '',
        'query' => $url['query'] ?? null,
        'fragment' => $url['fragment'] ?? null,
    ];
}

serve('read', 'standard=rfc3986 ops=parse,query,percent fields=scheme,userinfo,host,port,path,query,fragment,nested,decoded,encoded');
