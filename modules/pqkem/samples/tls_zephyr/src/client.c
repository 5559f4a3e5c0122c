#include <zephyr/kernel.h>

#include "sample.h"

#define TAG 1

static const unsigned char authority[] = {
#include "tls_ca.inc"
};

static void talk(int sock)
{
    static const char greeting[] = "hello\n";
    char reply[64];

    print_group("client", sock);
    if (!failed(zsock_send(sock, greeting, sizeof greeting - 1, 0), "send")) {
        int len = zsock_recv(sock, reply, sizeof reply, 0);
        if (!failed(len, "receive")) {
            printk("client: received %.*s", len, reply);
        }
    }
}

void run_client(void)
{
    static const char name[] = CONFIG_SAMPLE_SERVER_NAME;
    const struct sockaddr_in address = server_address();
    const int verify = TLS_PEER_VERIFY_REQUIRED;

    errno = -tls_credential_add(TAG, TLS_CREDENTIAL_CA_CERTIFICATE, authority, sizeof authority);
    int sock = failed(-errno, "add the authority") ? -1 : open_socket(TAG);
    if (sock < 0) {
        return;
    }
    if (!failed(zsock_setsockopt(sock, SOL_TLS, TLS_HOSTNAME, name, sizeof name), "set the name") &&
        !failed(zsock_setsockopt(sock, SOL_TLS, TLS_PEER_VERIFY, &verify, sizeof verify),
                "require a certificate") &&
        !failed(zsock_connect(sock, (const struct sockaddr *)&address, sizeof address),
                "connect")) {
        talk(sock);
    }
    zsock_close(sock);
}
