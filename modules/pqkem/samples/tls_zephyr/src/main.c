#include <errno.h>

#include <zephyr/kernel.h>

#include <pqkem/mbedtls.h>

#include "sample.h"

bool failed(int result, const char *action)
{
    if (result < 0) {
        printk("Cannot %s: errno %d%s\n", action, errno, errno == ENOMEM ? ", out of memory" : "");
    }
    return result < 0;
}

int open_socket(sec_tag_t tag)
{
    int sock = zsock_socket(AF_INET, SOCK_STREAM, IPPROTO_TLS_1_2); /* the handshake is 1.3 */

    if (!failed(sock, "open a socket") &&
        failed(zsock_setsockopt(sock, SOL_TLS, TLS_SEC_TAG_LIST, &tag, sizeof tag),
               "choose the credentials")) {
        zsock_close(sock);
        return -1;
    }
    return sock;
}

struct sockaddr_in server_address(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(CONFIG_SAMPLE_SERVER_PORT)};

    zsock_inet_pton(AF_INET, CONFIG_SAMPLE_SERVER_ADDRESS, &address.sin_addr);
    return address;
}

void print_group(const char *role, int sock)
{
#ifdef CONFIG_NET_TEST
    extern mbedtls_ssl_context *ztls_get_mbedtls_ssl_context(int sock);

    printk("%s: group %s\n", role, pqkem_mbedtls_group_name(ztls_get_mbedtls_ssl_context(sock)));
#else
    printk("%s: socket %d is connected\n", role, sock);
#endif
}

int main(void)
{
    /* A product takes the time from a real-time clock or from the network. */
    const struct timespec now = {.tv_sec = BUILD_TIME};

    if (sys_clock_settime(SYS_CLOCK_REALTIME, &now) != 0) {
        printk("Cannot set the clock\n");
        return 0;
    }
    if (IS_ENABLED(CONFIG_SAMPLE_SERVER)) {
        start_server();
    }
    if (IS_ENABLED(CONFIG_SAMPLE_CLIENT)) {
        run_client();
    }
    return 0;
}
